const safe = (text) => text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);

export function html(pairs) {
  return `<ol>${pairs.map(([word, times]) => `<li>${safe(word)}: ${times}</li>`).join('')}</ol>`;
}
