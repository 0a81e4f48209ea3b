/** A page with nothing wrong with it but what `body` brings. */
export function page(body, { head = '', frame = '' } = {}) {
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Site</title>
<meta name="viewport" content="width=device-width">${head}</head><body>${frame}<main>${body}</main></body></html>`;
}

export function links(...paths) {
  return paths.map((path) => `<p><a href="${path}">To ${path}</a></p>`).join('');
}

/** A script of about this many bytes that does nothing. */
export function padding(bytes) {
  return `// ${'x'.repeat(bytes)}\n`;
}

/** A script that keeps the main thread for this long. */
export function blockFor(ms) {
  return `for (const end = performance.now() + ${ms}; performance.now() < end; );`;
}

export function script(code) {
  return `<script>${code}</script>`;
}

export function button(name, code = '') {
  return `<button onclick="${code}">${name}</button>`;
}
