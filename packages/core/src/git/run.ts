import { execFile, spawnSync } from 'node:child_process';
import { GstackError, systemCode } from '../errors.ts';
import { childEnvironment } from '../system/environment.ts';

export interface GitOptions {
  input?: string | Uint8Array;
  env?: NodeJS.ProcessEnv;
  /** For a short write that takes a lock: git finishes it even if gstack is killed, and leaves no lock behind. */
  finish?: boolean;
}

export interface GitResult {
  status: number;
  stdout: Buffer;
  stderr: string;
}

const PREDICTABLE = {
  LC_ALL: 'C',
  GIT_TERMINAL_PROMPT: '0',
  // A replace ref could make git show one tree and push another.
  GIT_NO_REPLACE_OBJECTS: '1',
  // Some clients set these, and hooks inherit them. Our pathspecs would then match nothing, or too much.
  GIT_LITERAL_PATHSPECS: '0',
  GIT_GLOB_PATHSPECS: '0',
  GIT_NOGLOB_PATHSPECS: '0',
  GIT_ICASE_PATHSPECS: '0',
};

/** The one way that gstack runs git: an argument array, no shell, an explicit folder. */
export class Git {
  /** The time by which this process must have its answer. A git that is still running then is stopped. */
  static deadline: number | undefined;

  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;

  constructor(cwd: string, env: NodeJS.ProcessEnv = childEnvironment()) {
    this.cwd = cwd;
    this.env = { ...env, ...PREDICTABLE };
  }

  with(env: NodeJS.ProcessEnv): Git {
    return new Git(this.cwd, { ...this.env, ...env });
  }

  /** For commands whose exit status is the answer. */
  attempt(args: string[], options: GitOptions = {}): GitResult {
    const { error, status, stdout, stderr } = spawnSync('git', args, {
      cwd: this.cwd,
      env: options.env ? { ...this.env, ...options.env } : this.env,
      input: options.input,
      ...(options.finish && process.platform !== 'win32' && { detached: true }),
      maxBuffer: Number.POSITIVE_INFINITY,
      timeout: Git.deadline && Math.max(1, Git.deadline - Date.now()),
    });
    if (systemCode(error) === 'ETIMEDOUT') {
      throw new GstackError('git', 'git did not answer in time.', {
        fix: 'Find out why `git status` is slow here, then try again.',
      });
    }
    // EPIPE means that git gave up before it had read its input, and its own message says why.
    if (error && systemCode(error) !== 'EPIPE') {
      throw new GstackError('tool', `Could not run git in ${this.cwd}: ${error.message}`, {
        fix: 'Install git 2.39 or later and put it on PATH.',
        cause: error,
      });
    }
    return { status: status ?? 128, stdout, stderr: stderr.toString().trim() };
  }

  bytes(args: string[], options?: GitOptions): Buffer {
    const { status, stdout, stderr } = this.attempt(args, options);
    if (status !== 0) throw gitFailure(args, stderr);
    return stdout;
  }

  /** For long queries that can run side by side. */
  bytesAsync(args: string[], { input, env }: Omit<GitOptions, 'finish'> = {}): Promise<Buffer> {
    const options = { cwd: this.cwd, env: { ...this.env, ...env }, maxBuffer: Number.POSITIVE_INFINITY };
    return new Promise((resolve, reject) => {
      const child = execFile('git', args, { ...options, encoding: 'buffer' }, (error, stdout, stderr) => {
        if (error) reject(gitFailure(args, stderr.toString().trim() || error.message));
        else resolve(stdout);
      });
      // git may give up before it has read its input, and its own message says why.
      child.stdin?.on('error', () => {}).end(input);
    });
  }

  /** The output without its last line break. */
  text(args: string[], options?: GitOptions): string {
    return chomp(this.bytes(args, options));
  }

  /** For queries that exit 1 to say "none". Any other failure is thrown. */
  maybe(args: string[], options?: GitOptions): string | undefined {
    const { status, stdout, stderr } = this.attempt(args, options);
    if (status > 1) throw gitFailure(args, stderr);
    return status === 0 ? chomp(stdout) : undefined;
  }

  lines(args: string[], options?: GitOptions): string[] {
    return this.text(args, options).split('\n').filter(Boolean);
  }

  /** The fields of a command that was given `-z`. */
  fields(args: string[], options?: GitOptions): string[] {
    return this.bytes(args, options).toString().split('\0').slice(0, -1);
  }
}

function chomp(output: Buffer): string {
  return output.toString().replace(/\n$/, '');
}

export function gitFailure(args: string[], stderr: string): GstackError {
  const command = args.find((arg, at) => !arg.startsWith('-') && args[at - 1] !== '-c');
  return new GstackError('git', `git ${command} failed: ${stderr}`);
}
