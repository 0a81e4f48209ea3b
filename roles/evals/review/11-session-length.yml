before:
  src/token.js: |
    export function issue(user, sign) {
      return sign({ sub: user.id, exp: Math.floor(Date.now() / 1000) + 3600 });
    }

    export function isLive(claims) {
      return claims.exp > Date.now() / 1000;
    }
after:
  src/token.js: |
    export function issue(user, sign, { remember = false } = {}) {
      const hours = remember ? 24 * 14 : 1;
      return sign({ sub: user.id, exp: Date.now() + hours * 3600 });
    }

    export function isLive(claims) {
      return claims.exp > Date.now() / 1000;
    }
bugs:
  - file: src/token.js
    quote: "exp: Date.now() + hours * 3600"
    why: exp is now in milliseconds and is read as seconds, so tokens never expire.
