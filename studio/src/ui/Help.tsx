import clsx from "clsx";
import { CircleQuestionMark } from "lucide-react";
import { createContext, use } from "react";
import { toast } from "sonner";
import styles from "./Help.module.css";
import { helpAddress, helpAt, type HelpTopic } from "./helpTopics";

/** Set by the build, from the manual. */
declare const DOCUMENTED_STEPS: string[];

/** What the screen, dialog or panel around is about. The messages in it link there. */
export const HelpContext = createContext<HelpTopic>("index");

export function useHelp(own?: HelpTopic): HelpTopic {
  const around = use(HelpContext);
  return own ?? around;
}

/** The page on blocks covers plugins too. */
export const helpForStep = (op: unknown): HelpTopic =>
  DOCUMENTED_STEPS.includes(String(op)) ? { step: String(op) } : "blocks";

/** Opens the manual in another tab, so that a form keeps what was typed in it. */
export function HelpLink({ topic, className }: { topic?: HelpTopic; className?: string }) {
  return (
    <a
      className={clsx(styles.link, className)}
      href={helpAddress(useHelp(topic))}
      target="_blank"
      aria-label="Help"
      title="Open the manual"
    >
      <CircleQuestionMark />
    </a>
  );
}

/** Tells of a failure that has no place on the page. */
export const toastError = (message: string) =>
  toast.error(message, { action: <HelpLink topic={helpAt(location.pathname)} className={styles.inToast} /> });
