// The one definition of each command. The parser, the help, the docs page and the skill all read it.

export interface Flag {
  short?: string;
  /** What it takes, if anything. `N` is a whole number. */
  value?: string;
  text: string;
}

export interface CommandSpec {
  group: 'Look' | 'Navigate' | 'Act' | 'Read' | 'See' | 'State' | 'Run';
  /** `<needed> [optional] <one|of|these> [many...]`. The parser holds arguments to it. */
  usage: string;
  summary: string;
  example: string;
  flags?: Record<string, Flag>;
  /** A paired remote agent may run it. */
  remote?: true;
}

type Row = [usage: string, summary: string, example: string, more?: Pick<CommandSpec, 'flags' | 'remote'>];

function group<Name extends string>(name: CommandSpec['group'], rows: Record<Name, Row>) {
  const specs = Object.entries<Row>(rows).map(([command, [usage, summary, example, more]]) => [
    command,
    { group: name, usage, summary, example: `${command} ${example}`.trim(), ...more },
  ]);
  return Object.fromEntries(specs) as Record<Name, CommandSpec>;
}

const remote = true;
const clear = { text: 'forget them all' };

export const GLOBAL_FLAGS: Record<string, Flag> = {
  session: { value: 'NAME', text: "use a browser of that name, apart from the worktree's own" },
  timeout: { value: 'TIME', text: 'give up after this long, such as 5s (default: 30s; wait: 10s)' },
  all: { text: 'do not cut long output' },
  json: { text: 'print one JSON document' },
  help: { short: 'h', text: 'show how a command is used' },
};

export const BROWSE_COMMANDS = {
  ...group('Look', {
    snapshot: [
      '',
      'List the page as its accessibility tree, with a ref for each element.',
      '-i',
      {
        remote,
        flags: {
          interactive: { short: 'i', text: 'only what can be clicked or filled' },
          compact: { short: 'c', text: 'leave out unnamed containers' },
          depth: { short: 'd', value: 'N', text: 'only N levels' },
          scope: { short: 's', value: 'TARGET', text: 'only inside this element' },
          diff: { short: 'D', text: 'only what changed since the last snapshot' },
          annotate: { short: 'a', text: 'also save a screenshot with the refs drawn on it' },
          output: { short: 'o', value: 'FILE', text: 'where that screenshot goes' },
          clickable: { short: 'C', text: 'add clickable elements that have no role' },
        },
      },
    ],
    more: ['', 'Print the next part of output that was cut.', '', { remote }],
  }),
  ...group('Navigate', {
    goto: [
      '<url>',
      'Open a URL, a path on the current site, or a local HTML file.',
      'localhost:3000',
      { remote },
    ],
    back: ['', 'Go back one page.', '', { remote }],
    forward: ['', 'Go forward one page.', '', { remote }],
    reload: ['', 'Load the page again.', '', { remote }],
    url: ['', 'Print the current URL.', '', { remote }],
    wait: [
      '[target]',
      'Wait for an element to show, or for a time such as 500ms. Alone: for the network to go quiet.',
      '--text Saved',
      {
        remote,
        flags: {
          text: { value: 'TEXT', text: 'for this text' },
          url: { value: 'PART', text: 'for a URL that holds this' },
          gone: { text: 'for the element or text to go away' },
        },
      },
    ],
    tabs: ['', 'List the tabs.', ''],
    tab: ['<number>', 'Switch to a tab.', '2'],
    newtab: ['[url]', 'Open a tab and switch to it.', 'localhost:3000/admin'],
    closetab: ['[number]', 'Close a tab; by default the current one.', '2'],
    frame: [
      '<target>',
      'Make selectors and reading commands work inside a frame. `frame main` leaves it.',
      'iframe#payment',
    ],
    viewport: ['[size]', 'Set the window size of every tab, or print it.', '375x812'],
  }),
  ...group('Act', {
    click: [
      '<target>',
      'Click an element.',
      '@e3',
      {
        remote,
        flags: { double: { text: 'double-click' }, right: { text: 'with the right button' } },
      },
    ],
    fill: [
      '<target> <text>',
      'Replace what a field holds, and read it back.',
      '@e2 dev@example.com',
      { remote },
    ],
    type: [
      '[target] <text>',
      'Type key by key, into an element or wherever the focus is.',
      '@e2 hello',
      { remote },
    ],
    press: ['[target] <key>', 'Press a key, such as Enter, Escape or Control+A.', 'Enter', { remote }],
    select: ['<target> <option...>', 'Choose in a `<select>`, by label or value.', '@e4 France', { remote }],
    check: [
      '<target>',
      'Tick a checkbox, radio button or switch.',
      '@e5',
      { remote, flags: { off: { text: 'untick it' } } },
    ],
    hover: ['<target>', 'Move the pointer onto an element.', '@e6', { remote }],
    drag: ['<target> <onto>', 'Drag one element onto another.', '@e7 @e9'],
    scroll: [
      '[target] [direction]',
      'Scroll an element into view, or the page or a pane up, down, top or bottom.',
      'bottom',
      { remote },
    ],
    upload: [
      '<target> <file...>',
      'Give files to a file field, or to the button that asks for them.',
      '@e8 photo.png',
    ],
    download: ['<target> [file]', 'Click an element and save the file that it downloads.', '@e9 report.csv'],
    'dialog-accept': [
      '[text]',
      "Say OK to the open dialog, or else to the next action's. A prompt takes the text.",
      '',
      { remote },
    ],
    'dialog-dismiss': ['', "Cancel the open dialog, or else the next action's.", '', { remote }],
  }),
  ...group('Read', {
    text: ['[target]', 'Print the visible text.', 'main', { remote }],
    html: ['[target]', 'Print the HTML.', '@e3'],
    links: ['', 'List the links and where they lead.', '', { remote }],
    forms: ['', 'List the forms, with their fields and values.', ''],
    attrs: ['<target>', "Print an element's attributes.", '@e3'],
    css: ['<target> <property...>', 'Print computed styles.', '@e3 color font-size'],
    is: [
      '<visible|hidden|enabled|disabled|checked|unchecked|editable|focused> <target>',
      'Print true, or print false and exit 1.',
      'enabled @e3',
      { remote },
    ],
    js: ['<code>', 'Run JavaScript in the page and print its value. `await` works.', 'document.title'],
    eval: ['<file>', 'The same, from a file.', 'probe.js'],
    console: [
      '',
      "Print this tab's console messages and uncaught errors.",
      '--errors',
      { flags: { errors: { text: 'only errors' }, clear } },
    ],
    network: [
      '',
      "List this tab's requests.",
      '--failed',
      { flags: { failed: { text: 'only those that failed' }, clear } },
    ],
    cookies: ['', 'List the cookies.', '', { flags: { clear: { text: 'delete them all' } } }],
    storage: [
      '[key] [value]',
      'Print local and session storage or one key, or set a key in local storage.',
      'theme dark',
    ],
    perf: ['', "Print this page load's timings, requests and bytes.", ''],
  }),
  ...group('See', {
    screenshot: [
      '[file]',
      'Save a PNG of the window.',
      '--full page.png',
      {
        flags: {
          full: { text: 'of the whole page, 4000 pixels at a time' },
          from: { value: 'N', text: 'with --full: start N pixels down' },
          scope: { short: 's', value: 'TARGET', text: 'of one element' },
        },
      },
    ],
    responsive: [
      '[prefix]',
      'Save screenshots at phone, tablet and desktop size, and report sideways scroll.',
      'home',
    ],
    pdf: ['[file]', 'Save the page as a PDF.', 'invoice.pdf'],
    diff: [
      '<before> [after]',
      'Compare text and pixels. Each side is a URL or a PNG file; `after` defaults to the current page.',
      'before.png',
    ],
  }),
  ...group('State', {
    cookie: [
      '<name=value>',
      'Set a cookie for the current site.',
      'theme=dark',
      { flags: { url: { value: 'URL', text: 'for this site instead' } } },
    ],
    'cookie-import': ['<file>', 'Add the cookies in a JSON or cookies.txt file.', 'cookies.txt'],
    header: [
      '[name:value]',
      'Send a header to the hosts that you open, not to third parties. Alone: list the names.',
      '"X-Team: red"',
      {
        flags: { host: { value: 'HOST', text: 'to this host only' }, clear },
      },
    ],
    useragent: ['[text]', 'Set the user agent, or print it. An empty text resets it.', 'TestBot/1.0'],
    state: [
      '<save|load> <name>',
      'Save or load cookies and storage, under a name or as a .json file.',
      'save admin',
    ],
    route: [
      '[pattern]',
      'Answer matching requests yourself. Alone: list the routes.',
      `"**/api/cart" --status 500`,
      {
        flags: {
          status: { value: 'N', text: 'with this status (default: 200)' },
          body: { value: 'TEXT', text: 'with this body' },
          file: { value: 'FILE', text: "with this file's content" },
          abort: { text: 'with a network failure' },
          clear: { text: 'remove this route, or all' },
        },
      },
    ],
    handoff: ['', 'Move to a visible window, so that a person can log in.', ''],
    resume: ['', 'Close that window and carry on with what the person left.', ''],
  }),
  ...group('Run', {
    chain: ['', 'Run a JSON array of argument arrays from stdin; stop at the first failure.', '< steps.json'],
    record: [
      '<start|stop> [name]',
      'Record the steps between start and stop as a Playwright test.',
      'stop checkout',
    ],
    pair: [
      '',
      'Let a remote agent drive a tab of its own, over HTTP on loopback.',
      '--expires 30m',
      {
        flags: {
          allow: {
            value: 'URLS',
            text: 'the sites it may open, with commas between (default: those you have opened)',
          },
          expires: { value: 'TIME', text: 'how long its token lasts (default: 1h, at most 1d)' },
          port: { value: 'N', text: 'listen on this port' },
          revoke: { text: 'end the pairing' },
        },
      },
    ],
    status: ['', 'Say whether the browser runs, and what it holds.', ''],
    restart: ['', 'Start afresh, keeping the window size and user agent.', ''],
    stop: ['', 'Close the browser.', ''],
  }),
};

export type CommandName = keyof typeof BROWSE_COMMANDS;
