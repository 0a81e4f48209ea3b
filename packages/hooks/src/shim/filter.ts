import { shellQuote } from '@gstack/core';
import { HOSTS } from '../hosts/table.ts';
import { GIT_COMMANDS } from '../shell/git-call.ts';
import { ELSEWHERE, PACKAGE_MANAGERS } from '../shell/package-scripts.ts';
import { FOLDER_FIELDS, isPowerShell } from './payload.ts';
import { allTriggers, SEPARATORS } from './triggers.ts';

// Shell built-ins only, since one more process would cost as much as all the rest. Text is taken apart by field
// splitting, because dash's `${text#*word}` takes quadratic time. Every doubt ends in `return 1`: start Node.

const readPayload = (tools: string[]) => String.raw`
gstack_read() {
  line= tool= folder= key= state=
  IFS='"'
  for field in $gstack_input; do
    case $state in
      command)
        case $field in *\\\\) return 1 ;; *\\) ;; *) state= ;; esac
        line=$line${'$'}{field%\\} ;;
      cwd) folder=$field state= ;;
      tool_name|toolName) tool=$field state= ;;
      ${FOLDER_FIELDS.join('|')}) return 1 ;;
      *) state=; case $field in :|': ') state=$key ;; esac; key=$field ;;
    esac
  done
  case $tool in ${tools.join('|')}) ;; *) return 1 ;; esac
  case $folder in *\\*) return 1 ;; /*) [ -n "$line" ] ;; *) return 1 ;; esac
}`;

// Sets $fresh to the words of JSON text $1, unless the text could hide a word or writes to a file.
const splitWords = `
gstack_split() {
  case $1 in *[\\$\\\`\\<]*|*\\\\u*|*\\\\\\\\[ntr\\\\]*|*{*,*) return 1 ;; esac
  text= fresh= rest=
  IFS='>'
  for piece in $1; do
    case $rest$piece in 1'&'[12]|1'&'[12][\\ \\;\\)\\"]*|1/dev/*|'1 /dev/'*) ;; *) [ -z "$rest" ] || return 1 ;; esac
    rest=1
  done
  IFS='\\'
  for piece in " "$1; do
    case $piece in [ntr]*) text="$text \${piece#?}" ;; *) text=$text$piece ;; esac
  done
  IFS=\\"\\' rest=
  for piece in $text; do rest=$rest$piece; done
  IFS=${shellQuote(SEPARATORS)}
  for piece in $rest; do fresh="$fresh \${piece:-;}"; done
  IFS=' ' words="$words$fresh"
}`;

const readScript = () => `
gstack_script() {
  for other in $words; do
    case $other in --) continue ;; *cd|*pushd|-[CFwr]*|-[!-]*[CFwr]*) return 1 ;; esac
    case ' ${[...ELSEWHERE, '--chdir'].join(' ')}' in *" $other"*) return 1 ;; esac
  done
  body= fresh=
  until [ -f "$here/package.json" ]; do
    [ -n "$here" ] || return 0
    here=\${here%/*}
  done
  while IFS=" $gstack_tab" read -r key value || [ -n "$key" ]; do
    case $key$value in
      *\\\\u*) return 1 ;;
      *"$1"\\"*) ;;
      *) continue ;;
    esac
    case $key in
      \\""$1"\\":|\\"pre"$1"\\":|\\"post"$1"\\":) body="$body ; \${value:-$}" ;;
      *) case $key$value in *\\""$1"\\"*:*|*\\"pre"$1"\\"*|*\\"post"$1"\\"*) return 1 ;; esac ;;
    esac
  done <"$here/package.json"
  gstack_split "$body"
}`;

// Looks for the last word of each entry of a \`commands\` list in the policy.
const readPolicy = `
gstack_declared() {
  until [ -f "$folder/gstack.yml" ]; do
    [ -n "$folder" ] || return 0
    folder=\${folder%/*}
  done
  text=$gstack_input listed=
  [ "$folder/gstack.yml" -ef gstack.yml ] || text=$(cat "$folder/gstack.yml")
  case $text in *commands*) ;; *) return 1 ;; esac
  IFS='
'
  for row in $text; do
    case $listed$row in 1*|*commands*) row=\${row%%#*} ;; *) continue ;; esac
    case $row in *commands*) listed=1 ;; *-\\ *) ;; *:\\ *|*:|*:[![:print:]]) listed= ;; esac
    [ -n "$listed" ] || continue
    case $row in *[\\*\\\\\\&\\|\\;\\<\\>\\$\\(]*) return 0 ;; esac
    IFS=',[]{}'
    for entry in $row; do
      IFS=" $gstack_tab\\"'=/" last=
      for piece in \${entry%[![:print:]]}; do last=\${piece:-$last}; done
      case \${last:+x}$words in x*"\${last%%[.@]*}"*) return 0 ;; esac
    done
  done
  return 1
}`;

const judgeWords = () => `
gstack_unrelated() {
  words= before= count=0 gstack_tab='\t'
  [ \${#gstack_input} -le 32768 ] && gstack_read && [ \${#line} -le 4096 ] || return 1
  here=$folder
  case $line in 'cd '*' && '*)
    piece=\${line%% && *}; piece=\${piece#cd }
    case $piece in *[!a-zA-Z0-9_./-]*|*..*|-*) ;; /*) here=$piece line=\${line#* && } ;; *) here=$here/$piece line=\${line#* && } ;; esac
  esac
  gstack_split "$line" || return 1
  set -- $fresh ';'
  while [ $# -gt 0 ]; do
    word=$1 count=$((count + 1))
    shift
    [ $count -le 32 ] || return 1
    name=\${word##*/}; name=\${name#-*[cSx]}; name=\${name%%[.@]*}
    case $before in
      git) case $word in ${GIT_COMMANDS.join('|')}) name=git-$word ;; *) return 1 ;; esac ;;
      ${PACKAGE_MANAGERS.join('|')})
        case $word in
          run|run-script) continue ;;
          -*) return 1 ;;
          install) name= ;;
        esac
        gstack_script "$word" || return 1
        set -- "$@" $fresh ';' ;;
    esac
    before=$name
    case $name in
${triggerCases()}
    esac
  done
  ! gstack_declared
}`;

/** One `case` branch for each set of words that have the same needs. */
function triggerCases(): string {
  const needsByName = new Map<string, Set<string>>();
  for (const { word, needs = ['*'] } of allTriggers()) {
    const name = word.replace(' ', '-').replace(/[.@].*/, '');
    needsByName.set(name, new Set([...(needsByName.get(name) ?? []), ...needs]));
  }
  const namesByAction = new Map<string, string[]>();
  for (const [name, needs] of needsByName) {
    const patterns = [...needs].sort().join('|');
    const action = needs.has('*')
      ? 'return 1'
      : `for x in $words; do case $x in ${patterns}) return 1; esac; done`;
    namesByAction.set(action, [...(namesByAction.get(action) ?? []), name]);
  }
  return [...namesByAction].map(([action, names]) => `      ${names.join('|')}) ${action} ;;`).join('\n');
}

/**
 * The launcher's part for `gstack shim`. It comes first, and exits for a plainly unrelated command. Otherwise it
 * leaves standard input as it found it. It defines `gstack_shim_missing`, for when Node or gstack is not found.
 */
export function shimFragment(): string {
  const tools = new Set(HOSTS.flatMap((host) => host.tools.shell).filter((tool) => !isPowerShell(tool)));
  const functions = [readPayload([...tools]), splitWords, readScript(), readPolicy, judgeWords()];
  return `# Answers an agent's plainly unrelated commands without starting Node. Made from gstack's rule tables.
if [ "\${1-}" = shim ] && [ ! -t 0 ]; then${functions.join('')}
gstack_shim_missing() {
  case $gstack_input in
    *'"command'*git\\ *commit*|*'"command'*git\\ *push*) printf '%s\\n' "$1" >&2; exit 2 ;;
  esac
  exit 0
}
# One cat fetches the payload and the policy, since the shell's own read takes a byte at a time.
gstack_input=$(LC_ALL=C exec cat - gstack.yml 2>/dev/null)
set -f
if [ $# = 2 ] && gstack_unrelated; then exit 0; fi
set +f
unset IFS
gstack_input=\${gstack_input%"$(exec cat gstack.yml 2>/dev/null)"}
exec <<GSTACK_PAYLOAD
$gstack_input
GSTACK_PAYLOAD
fi
`;
}
