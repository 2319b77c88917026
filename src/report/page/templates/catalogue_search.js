// Which entries a search finds, and in what order. An entry has its name, summary and text in small letters.

// Of a pasted line such as `export NAME=value`, `$env:NAME = 1` or `NAME: "1"`, only the name is looked for.
function wantedText(typed) {
  const text = typed.trim().toLowerCase();
  const isPasted = /[=:$%"'`]|^(export|set|setx|setenv|unset|env|-e)\s/.test(text);
  if (!isPasted) return text;
  return (text.replace(/^environment=/, "").match(/\w+_\w+|\w+(?=\s*=)/) ?? [text])[0];
}

// Insertions, deletions, replacements and swaps of neighbours.
function editDistance(from, to) {
  let [twoAbove, above, row] = [[], [], Array.from({ length: to.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= from.length; i++) {
    [twoAbove, above, row] = [above, row, [i]];
    for (let j = 1; j <= to.length; j++) {
      row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (from[i - 1] === to[j - 1] ? 0 : 1));
      if (i > 1 && from[i - 1] === to[j - 2] && from[i - 2] === to[j - 1]) row[j] = Math.min(row[j], twoAbove[j - 2] + 1);
    }
  }
  return row[to.length];
}

function nearMisses(entries, name) {
  const limit = Math.min(3, Math.floor(name.length / 5));
  return entries
    .filter((entry) => Math.abs(entry.name.length - name.length) <= limit)
    .map((entry) => ({ entry, distance: editDistance(name, entry.name) }))
    .filter(({ distance }) => distance <= limit)
    .sort((a, b) => a.distance - b.distance)
    .map(({ entry }) => entry);
}

// As in envtune list, prose must have a word that starts so: "ecc" is within many.
function startsWord(part) {
  const pattern = new RegExp(`(?:^|[^a-z0-9])${part.replace(/\W/g, "\\$&")}`);
  return (text) => pattern.test(text);
}

// Returns the matches, the best first, and the entry that a misspelt name probably meant.
function search(entries, typed) {
  const text = wantedText(typed);
  if (!text) return { matches: entries };
  const name = text.replace(/[\s-]+/g, "_");
  const words = text.split(/\s+/).map((word) => ({ word, isIn: startsWord(word) }));
  const hasPhrase = startsWord(text);
  const nameTests = [
    (entry) => entry.name === name,
    (entry) => entry.name.startsWith(name),
    (entry) => entry.name.includes(name),
    (entry) => words.every(({ word }) => entry.name.includes(word)),
  ];
  const tests = [
    ...nameTests,
    (entry) => hasPhrase(entry.summary),
    (entry) => hasPhrase(entry.text),
    (entry) => words.every(({ word, isIn }) => entry.name.includes(word) || isIn(entry.text)),
  ];
  const ranks = tests.map(() => []);
  for (const entry of entries) ranks[tests.findIndex((test) => test(entry))]?.push(entry);
  const matches = ranks.flatMap((rank) => rank.sort((a, b) => b.isDocumented - a.isDocumented));

  const foundName = ranks.slice(0, nameTests.length).some((rank) => rank.length);
  if (foundName || (matches.length && !text.includes("_"))) return { matches };
  const near = nearMisses(entries, name);
  return { matches: [...new Set([...near, ...matches])], meant: near[0] };
}
