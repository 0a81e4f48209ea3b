import { resolve } from 'node:path';
import { GstackError } from '@gstack/core';
import { patchedFiles } from '../guards/patch.ts';
import type { HookEvent, Host } from '../hosts/host.ts';
import { HOSTS } from '../hosts/table.ts';
import { nativePath } from '../shell/call.ts';
import { fromPowerShell } from '../shell/powershell.ts';

/** What a host tells its hook, in one shape for all hosts. */
export interface Payload {
  event: HookEvent | undefined;
  cwd: string;
  session: string;
  /** Whether an `ask` would reach a person. */
  canAsk: boolean;
  /** For a shell tool: the line, and the folder that it starts in. */
  shell?: { line: string; cwd: string };
  /** For an edit tool: absolute paths. */
  edits: string[];
  /** All that the host sent. */
  raw: Fields;
}

type Fields = Record<string, unknown>;

/** Arguments by which a shell tool is told to start in another folder. */
export const FOLDER_FIELDS = ['dir_path', 'directory', 'workdir', 'working_dir', 'working_directory'];
const PATH_FIELDS = ['file_path', 'filePath', 'notebook_path', 'path', 'target_file', 'targetFile'];

export function isPowerShell(tool: string): boolean {
  return /^(powershell|execute_pwsh)$/i.test(tool);
}

export function readPayload(host: Host, text: string): Payload {
  const raw = fieldsOf(text);
  const cwd = resolve(nativePath(textOf(raw, 'cwd') ?? '.'));
  const tool = textOf(raw, 'tool_name', 'toolName') ?? '';
  const input = fieldsOf(raw.tool_input ?? raw.toolArgs ?? raw);
  const line = textOf(input, 'command', 'cmd');
  // Some hosts run Claude Code's hooks with their own tools' names, so every host's names count.
  const isA = (kind: 'shell' | 'edit') => HOSTS.some((each) => each.tools[kind].includes(tool));
  const inPowerShell = isPowerShell(tool) || (process.platform === 'win32' && host.powerShellOnWindows);
  // Copilot's editor reads files too.
  const isEdit = isA('edit') && line !== 'view';
  // Cursor's shell tool says where it starts. With no tool's input, the payload's own `cwd` is in use already.
  const ownFolder = input === raw ? undefined : textOf(input, 'cwd');
  const eventName = textOf(raw, 'hook_event_name');
  return {
    event: (Object.keys(host.events) as HookEvent[]).find((event) => host.events[event] === eventName),
    cwd,
    session: textOf(raw, 'session_id', 'sessionId', 'conversation_id') ?? '',
    canAsk: !raw.cursor_version && !!host.asksIn?.includes(textOf(raw, 'permission_mode') ?? ''),
    shell:
      line !== undefined && (isA('shell') || tool === '')
        ? {
            line: inPowerShell ? fromPowerShell(line) : line,
            cwd: resolve(cwd, nativePath(textOf(input, ...FOLDER_FIELDS) ?? ownFolder ?? '.')),
          }
        : undefined,
    edits: isEdit ? editedFiles(input).map((file) => resolve(cwd, nativePath(file))) : [],
    raw,
  };
}

function editedFiles(input: Fields): string[] {
  const named = textOf(input, ...PATH_FIELDS);
  if (named !== undefined) return [named];
  return Object.values(input).flatMap((value) => (typeof value === 'string' ? patchedFiles(value) : []));
}

function fieldsOf(value: unknown): Fields {
  if (typeof value === 'string' && value.startsWith('*** Begin Patch')) return { patch: value };
  try {
    const fields = typeof value === 'string' ? JSON.parse(value) : value;
    if (typeof fields === 'object' && fields !== null) return fields;
  } catch {
    // Reported below, like any other value that is no object.
  }
  throw new GstackError('input', "The hook's input is not a JSON object.", {
    fix: 'Run `gstack doctor` to check how the hook is installed.',
  });
}

function textOf(fields: Fields, ...names: string[]): string | undefined {
  return names
    .map((name) => fields[name])
    .find((value): value is string => typeof value === 'string' && value !== '');
}
