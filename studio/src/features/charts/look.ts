export const PALETTES = {
  Standard: ["#4c6fe0", "#f08c3a", "#22a699", "#d9578c", "#8f6bd9", "#d9b021", "#47a9dc", "#7fa83d"],
  // Okabe and Ito's, with grey for their black.
  "Safe for colour blindness": [
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#f0e442",
    "#808080",
  ],
  Warm: ["#d9583b", "#e8a838", "#a8446b", "#c98a68", "#7d5a9e", "#e8809b", "#9c8a2e", "#8f5236"],
  Cool: ["#1f8fa3", "#6c63d9", "#57b87a", "#3d6fb8", "#a583d9", "#6dbfd9", "#2e8062", "#8f9bb8"],
};

export const FONT = "'Inter Variable', Inter, system-ui, sans-serif";

/** A canvas knows no CSS variables, so charts are given their values. */
export function lookOf(colors: string[] = PALETTES.Standard) {
  const style = getComputedStyle(document.documentElement);
  const token = (name: string) => style.getPropertyValue(`--${name}`).trim();
  return {
    colors,
    color: (index: number) => colors[index % colors.length] as string,
    text: token("text"),
    muted: token("muted"),
    surface: token("surface"),
    raised: token("raised"),
    faint: token("missing-soft"),
    line: token("border"),
    rule: token("border-strong"),
    rest: token("missing-bar"),
  };
}

export type Look = ReturnType<typeof lookOf>;
