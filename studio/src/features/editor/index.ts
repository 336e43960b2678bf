export { NewDraftDialog } from "./dialogs/NewDraftDialog";
export { useDrafts } from "./draft/useDrafts";
export { SourcePreview } from "./SourcePreview";
