import { ApiFailure, http, type Schemas, unwrap } from "@/api/client";
import { type Content, merge, same } from "./merge";

const SAVE_AFTER = 400;
const SYNC_EVERY = 4000;
const ONE_UNDO_WITHIN = 1000;

export interface DraftState extends Content {
  status: "saved" | "saving" | "failed" | "conflict";
  failure?: string;
  /** The flow's earlier texts and those that were undone, the nearest last. */
  past: string[];
  future: string[];
}

/** One open draft. It saves itself, and takes in what others have saved. */
export class DraftStore {
  private state: DraftState;
  private readonly listeners = new Set<() => void>();
  private timer?: ReturnType<typeof setTimeout>;
  private queue = Promise.resolve();
  private typedAt = 0;
  private copied?: Content;

  constructor(
    private readonly project: string,
    private base: Schemas["Draft"],
  ) {
    this.state = { flow: base.flow, extras: base.extras, status: "saved", past: [], future: [] };
  }

  readonly snapshot = () => this.state;

  readonly subscribe = (listener: () => void) => {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  };

  /** Keeps the draft in step with the server until the returned function is called. */
  follow() {
    const interval = setInterval(() => document.hidden || this.sync(), SYNC_EVERY);
    const warn = (event: Event) => this.isUnsaved() && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => {
      clearInterval(interval);
      removeEventListener("beforeunload", warn);
    };
  }

  /** Keystrokes that follow each other closely are undone together. */
  readonly setText = (flow: string, typed = false) => {
    const { past, flow: before } = this.state;
    if (flow === before) return;
    const goesOn = typed && Date.now() - this.typedAt < ONE_UNDO_WITHIN;
    this.typedAt = typed ? Date.now() : 0;
    this.change({ flow, past: goesOn ? past : [...past, before], future: [] });
  };

  readonly setExtra = (key: string, value: unknown) =>
    this.change({ extras: { ...this.state.extras, [key]: value } });

  readonly undo = () => {
    const { past, future, flow } = this.state;
    if (past.length) this.change({ flow: past.at(-1), past: past.slice(0, -1), future: [...future, flow] });
  };

  readonly redo = () => {
    const { past, future, flow } = this.state;
    if (future.length)
      this.change({ flow: future.at(-1), past: [...past, flow], future: future.slice(0, -1) });
  };

  /** Gives up this side of a conflict. */
  readonly takeTheirs = () => {
    this.update({ flow: this.base.flow, extras: this.base.extras, status: "saved", past: [], future: [] });
    return this.sync();
  };

  /** Notes that a draft of another name now holds this content. */
  readonly keptElsewhere = (content: Content) => void (this.copied = content);

  /** Whether leaving now would lose a change. */
  isUnsaved() {
    const { flow, extras } = this.state;
    return this.isDirty() && !(this.copied?.flow === flow && same(this.copied.extras, extras));
  }

  /** Saves what is unsaved, or else loads what is new. It never rejects; see the status. */
  readonly sync = () => (this.queue = this.queue.then(() => this.exchange()));

  private change(changes: Partial<DraftState>) {
    this.update({ ...changes, status: this.state.status === "saved" ? "saving" : this.state.status });
    clearTimeout(this.timer);
    this.timer = setTimeout(this.sync, SAVE_AFTER);
  }

  private update(changes: Partial<DraftState>) {
    this.state = { ...this.state, ...changes };
    this.listeners.forEach((listener) => listener());
  }

  private isDirty() {
    return this.state.flow !== this.base.flow || !same(this.state.extras, this.base.extras);
  }

  private async exchange() {
    if (this.state.status === "conflict") return;
    try {
      if (!this.isDirty()) await this.pull();
      while (this.isDirty() && this.snapshot().status !== "conflict") await this.push();
      if (!this.isDirty() && this.state.status !== "saved") this.update({ status: "saved" });
    } catch (failure) {
      if (this.isDirty()) this.update({ status: "failed", failure: (failure as Error).message });
    }
  }

  private get address() {
    return { params: { path: { project: this.project, name: this.base.name } } };
  }

  private async push() {
    const { flow, extras } = this.state;
    try {
      const body = { base: this.base.revision, flow, extras };
      const { version } = await unwrap(
        http.PUT("/api/projects/{project}/drafts/{name}", { ...this.address, body }),
      );
      this.base = { ...this.base, flow, extras, revision: version ?? 0 };
    } catch (failure) {
      const refused = failure instanceof ApiFailure && failure.status === 422;
      if (!refused || !(await this.pull())) throw failure;
    }
  }

  /** Says whether someone else had saved. */
  private async pull(): Promise<boolean> {
    const theirs = await unwrap(http.GET("/api/projects/{project}/drafts/{name}", this.address));
    if (theirs.revision === this.base.revision) return false;
    const merged = merge(this.base, this.state, theirs);
    if (merged) {
      // An undo would now take their edit away too.
      const history = theirs.flow === this.base.flow ? {} : { past: [], future: [] };
      this.base = theirs;
      this.update({ ...merged, ...history });
    } else {
      this.update({ status: "conflict" });
    }
    return true;
  }
}
