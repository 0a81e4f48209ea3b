export type HookEvent = 'pre-tool' | 'post-tool' | 'session-start' | 'stop';

/** One hook, before a host has put it in its own words. */
export interface Hook {
  /** The host's name for the event. */
  event: string;
  /** A POSIX shell line. */
  command: string;
  /** The same for PowerShell, where a host takes a second line for Windows. */
  powershell: string;
  /** The tools that it is for, as `A|B`. Undefined means all, or an event that has no tool. */
  matcher?: string;
  timeoutSeconds: number;
}

/** Hooks that are listed in a JSON file, which may hold other people's entries too. */
export interface JsonSettings {
  /** What a new file starts with. */
  base?: Record<string, unknown>;
  /** The path of the list that holds this event's entries. */
  list(event: string): string[];
  entry(hook: Hook): object;
}

/** A file that is all ours, for a host that loads code. */
export interface PluginSettings {
  source(preTool: Hook): string;
}

/** Everything that gstack knows about one coding agent. */
export interface Host {
  /** As in `--host` and `gstack shim`. */
  name: string;
  title: string;
  /** Whether the tests drive the real client. If not, this entry follows the vendor's documentation. */
  tried: boolean;
  /** Paths that show that a project uses it. */
  signs: string[];
  /** Where it looks for skills, and for standing instructions. */
  skills: string;
  instructions: string;
  /** The tracked file that holds the hooks. */
  file: string;
  /** An untracked file that must hold them too. */
  localFile?: string;
  /** A file whose `hooks` it reads only while `file` does not exist. */
  replaces?: string;
  settings: JsonSettings | PluginSettings;
  /** The variable that names the project's folder in a hook. */
  projectVariable?: string;
  /**
   * `sh`: its hooks start in a POSIX sh, which can read the launcher itself and so save starting another.
   * `any`: on Windows it gives the same line to PowerShell.
   */
  hookShell?: 'sh' | 'any';
  events: Partial<Record<HookEvent, string>>;
  tools: { shell: string[]; edit: string[] };
  /** On Windows its shell tool takes PowerShell, under the same name. */
  powerShellOnWindows?: boolean;
  /** It switches git hooks off for the commands that it runs, so the shim is the whole gate. */
  disablesGitHooks?: boolean;
  /** The permission modes in which an `ask` really reaches a person. */
  asksIn?: string[];
  /**
   * For a host that quotes the hook's whole command line to the model unless the reason also comes as JSON:
   * the variable that tells it from the other hosts that run its hooks.
   */
  jsonReasonUnder?: string;
  /** It shows stderr to the person only, and gives the model the reason from flat JSON. */
  flatReason?: boolean;
  /** The setting that switches all its hooks off. */
  offSwitch?: { path: string[]; value: boolean };
  /** Any other reason why installed hooks would not run in this project. */
  whyInactive?(root: string): Promise<string | undefined>;
  /** When its hooks run, if not always. */
  caveat?: string;
}

/** The layout that Claude Code introduced: a list of matchers, each with its list of hooks. */
export function matcherGroups({
  under = ['hooks'],
  timeoutUnitMs = 1000,
  windowsKey = '',
} = {}): JsonSettings {
  return {
    list: (event) => [...under, event],
    entry: ({ command, powershell, matcher, timeoutSeconds }) => ({
      matcher,
      hooks: [
        {
          type: 'command',
          command,
          ...(windowsKey && { [windowsKey]: powershell }),
          timeout: (timeoutSeconds * 1000) / timeoutUnitMs,
        },
      ],
    }),
  };
}
