/** The charts take their colours from these variables and from `currentColor`, so one drawing serves both schemes. */
export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --text: #1c2128; --quiet: #59636e; --rule: #d9dee4;
  --plan: #8c959f; --map: #2f6fde; --merge: #8957e5; --reduce: #12917d; --encode: #bf3989; --commit: #c27c0e;
  --join: #1b7c9c; --failed: #d1242f; --discarded: #b6bdc5;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1318; --card: #181e26; --text: #e6edf3; --quiet: #9aa5b1; --rule: #303944;
    --map: #5b9bff; --merge: #b18aff; --reduce: #35c4a8; --encode: #f778ba; --commit: #e3a635;
    --join: #56c2e0; --failed: #ff6b6b; --discarded: #56606b;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 1080px; margin: 0 auto; padding: 28px 20px; background: var(--page); color: var(--text);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere;
}
h1 { margin: 0 0 16px; font-size: 24px; }
h1 small, h2, dt, th, .legend, .note { color: var(--quiet); font-weight: 500; }
h2 { margin: 0 0 10px; font-size: 14px; }
h3 { margin: 10px 0 0; font-size: 16px; }
p, dl, dd { margin: 0; }
main { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 14px; }
section { padding: 16px 20px; background: var(--card); border: 1px solid var(--rule); border-radius: 8px; }
.wide { grid-column: 1 / -1; }
.tall { grid-row: span 2; }
@media (max-width: 720px) { section { grid-column: 1 / -1; } }
dl { display: flex; flex-wrap: wrap; gap: 12px 28px; justify-content: space-between; }
dt, .legend, .note { font-size: 13px; }
dd { font-size: 22px; font-weight: 600; }
svg { font-size: 12px; }
.legend span { margin-right: 16px; white-space: nowrap; }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 2px; }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 12px 4px 0; text-align: left; vertical-align: top; overflow-wrap: normal; }
td:first-child, code { overflow-wrap: anywhere; }
.text td:first-child { width: 25%; }
tr + tr td { border-top: 1px solid var(--rule); }
.figures :is(th, td):last-child { padding-right: 0; text-align: right; white-space: nowrap; }
code { font: 13px ui-monospace, monospace; white-space: pre-wrap; }
`;
