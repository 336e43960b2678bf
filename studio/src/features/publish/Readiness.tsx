import { Notice, sentence } from "@/ui";
import { wordsOf } from "../editor/queries";
import { useEditor } from "../editor/session";

/** A source that cannot be sampled yet may well be there in time, so the server is the judge of that. */
function useProblems() {
  const { sheet, pending } = useEditor();
  return pending || !sheet?.sample ? [] : sheet.problems;
}

export const useIsSound = () => useProblems().length === 0;

/** What the user should settle in the editor before the draft leaves it. */
export function Readiness({ problems }: { problems: boolean }) {
  const { pending } = useEditor();
  const found = useProblems();
  return (
    <>
      {pending && (
        <Notice tone="changed">The change in the open form is not applied, so it is left out.</Notice>
      )}
      {problems &&
        found.map((problem, index) => (
          <Notice key={index} tone="invalid">
            {sentence(wordsOf(problem))}
          </Notice>
        ))}
    </>
  );
}
