// The senses' colours, which suit both themes, and the switch between the themes.

// The first six are Okabe and Ito's, which stay apart for colour-blind readers.
const COLOURS = "#0a7fc2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #7c62d6 #c9b84f #b8406a #7d9a2e";
const PALETTE = COLOURS.split(" ");
const GREY = "#8d9196";
const GOLDEN_ANGLE = 137.5; // steps round the hues without coming back to one

const colourOf = (sense) =>
  PALETTE[sense] ?? `oklch(${sense % 2 ? 0.76 : 0.56} 0.11 ${(sense * GOLDEN_ANGLE + 180) % 360})`;

const dot = (colour) => styled(span("dot"), { background: colour });

/** The pieces of a bar that is divided among senses: `[colour, size]` each. */
const segments = (sizes) =>
  sizes
    .filter(([, size]) => size > 0)
    .map(([background, size]) => styled(span(""), { background, flexGrow: size * 100 }));

/** The page follows the system's theme until this button is pressed. */
function switchThemeWith(switcher) {
  const KEY = "wsd-dask theme";
  const { style } = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  switcher.onclick = () => {
    const isDark = style.colorScheme ? style.colorScheme === "dark" : prefersDark.matches;
    style.colorScheme = isDark ? "light" : "dark";
    ifStorageWorks(() => localStorage.setItem(KEY, style.colorScheme));
  };
  ifStorageWorks(() => (style.colorScheme = localStorage.getItem(KEY) ?? ""));
}
