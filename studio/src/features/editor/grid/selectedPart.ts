/** The stretch of an element's text that is selected, if any. A selection that runs past it ends with it. */
export function selectedPart(element: Element | null): { start: number; end: number } | undefined {
  const selection = getSelection();
  if (!element || !selection?.rangeCount || !element.contains(selection.anchorNode)) return undefined;
  const selected = selection.getRangeAt(0);
  const upTo = (node: Node, offset: number, outside: number) => {
    if (!element.contains(node)) return outside;
    const range = new Range();
    range.setStart(element, 0);
    range.setEnd(node, offset);
    return range.toString().length;
  };
  const start = upTo(selected.startContainer, selected.startOffset, 0);
  const end = upTo(selected.endContainer, selected.endOffset, element.textContent.length);
  return start < end ? { start, end } : undefined;
}
