// What the explorer must never set off, told from a name or an address.

const LOGS_OUT =
  /(?<![a-z])(log|sign)[\s_-]*(me )?(out|off)(?![a-z])|end session|abmelden|ausloggen|d[eé]connexion|d[eé]connecter|cerrar sesi[oó]n|\bsair\b|\besci\b|uitloggen|afmelden|wyloguj|logga ut|выйти|退出|登出|ログアウト|로그아웃/i;
const ENDS_ACCESS =
  /(delete|close|remove|deactivate|cancel)[\s_/-]*(my |your |this )?account|(change|update)[\s_/-]*password|revoke/i;
const WRITES = /[/?&=](delete|remove|destroy|unsubscribe)(?=[/?&]|\.php|$)/i;

// `doLogout` and `btnSignOut` are two words each.
const words = (text: string) => text.replace(/([a-z])([A-Z])/g, '$1 $2');

export function logsOut(text: string): boolean {
  return LOGS_OUT.test(words(text));
}

/** Why a link or a control with this name and address is left alone, if it is. */
export function reasonToAvoid(text: string, avoid: string[]): string | undefined {
  if (logsOut(text)) return 'it logs out';
  if (ENDS_ACCESS.test(words(text))) return 'it could lock the account';
  const lower = text.toLowerCase();
  return avoid.some((word) => lower.includes(word.toLowerCase())) ? 'it is on the avoid list' : undefined;
}

/** Some apps change data on a plain GET. */
export function looksLikeWrite(path: string): boolean {
  return WRITES.test(path);
}
