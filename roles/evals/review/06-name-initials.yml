before:
  src/avatar.js: |
    export function initials(name) {
      return name.slice(0, 2).toUpperCase();
    }
after:
  src/avatar.js: |
    export function initials(name) {
      const words = name.trim().split(/\s+/).filter(Boolean);
      const chosen = words.length > 1 ? [words[0], words.at(-1)] : words;
      return chosen.map((word) => [...word][0].toUpperCase()).join('');
    }
bugs: []
