export type ErrorCode = 'usage' | 'policy' | 'git' | 'tool' | 'input' | 'limit' | 'state';

/** gstack could not decide (exit 2). A closed gate or a failed check is a result, never an error. */
export class GstackError extends Error {
  readonly code: ErrorCode;
  /** One command, or one sentence, that mends it. */
  readonly fix: string | undefined;

  constructor(code: ErrorCode, message: string, options: { fix?: string; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.code = code;
    this.fix = options.fix;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `ENOENT`-style code of an error from the operating system. */
export function systemCode(error: unknown): string | undefined {
  const { code, syscall } = (error ?? {}) as NodeJS.ErrnoException;
  return syscall ? code : undefined;
}
