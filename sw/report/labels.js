// Users' names as labels. They reach the page only as text nodes, or through plain(), since plotly
// reads some HTML in its labels.
'use strict';

const plain = text => `${text}`.replace(/&/g, '&amp;').replace(/</g, '&lt;').replace(/>/g, '&gt;');
const shorten = (text, length) => text.length > length ? text.slice(0, length - 1) + '…' : text;

function sharedStart(a = '', b = '') {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

// Labels of at most `length` characters that can still be told apart. A long one keeps its start,
// and the place where it parts from the label most like it. Any that are still alike are numbered.
function distinctLabels(labels, length) {
  const sorted = [...new Set(labels)].sort(), head = Math.floor(length / 3);
  const short = sorted.map((label, i) => {
    const parts = Math.max(sharedStart(label, sorted[i - 1]), sharedStart(label, sorted[i + 1]));
    if (label.length <= length || parts < length - 8) return shorten(label, length);
    const room = length - head - 1, from = Math.min(parts - (room >> 1), label.length - room);
    return `${label.slice(0, head)}…${shorten(label.slice(Math.max(from, head)), room)}`;
  });
  const uses = new Map();
  for (const label of short) uses.set(label, (uses.get(label) ?? 0) + 1);
  const shortOf = new Map(sorted.map((label, i) => [label, short[i]]));
  return labels.map((label, i) => {
    const text = shortOf.get(label), number = ` #${i + 1}`;
    return uses.get(text) > 1 ? shorten(text, length - number.length) + number : text;
  });
}
