import { toast } from "sonner";
import { sentence } from "./format";
import { Notice, type Tone } from "./States";
import { plainly } from "./wording";

interface Finding {
  message: string;
  fix: string | null;
  step: string | null;
}

const wordsOf = ({ message, fix, step }: Finding) =>
  plainly(`${step ? `Step “${step}”: ${message}` : sentence(message)}${fix ? `; ${fix}` : ""}`);

export const Findings = ({ tone, findings }: { tone: Tone; findings: Finding[] }) =>
  findings.map((finding, index) => (
    <Notice key={index} tone={tone}>
      {wordsOf(finding)}
    </Notice>
  ));

/** Why the server would not do something. */
export function Trouble({ error }: { error: { message: string; problems?: Finding[] } }) {
  if (!error.problems?.length) {
    return (
      <Notice tone="invalid">
        <Message text={error.message} />
      </Notice>
    );
  }
  return (
    <div className="stack">
      <Findings tone="invalid" findings={error.problems} />
    </div>
  );
}

/** The server's words, with a line for each problem. */
export const Message = ({ text }: { text: string }) => (
  <span style={{ whiteSpace: "pre-line" }}>{plainly(text)}</span>
);

/** Says what the server did. With notes, it stays until they can have been read. */
export function announce({ message, notes }: { message: string; notes: Finding[] }) {
  // A message may start with a name, whose case matters.
  const title = plainly(message).replace(/^the /, "The ");
  if (notes.length === 0) toast.success(title);
  else {
    const description = notes.map((note, index) => <p key={index}>{wordsOf(note)}</p>);
    toast.info(title, { description, duration: 30_000, closeButton: true });
  }
}
