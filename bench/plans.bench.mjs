// The plan commands on a large .planning/, and the budget hook on a large transcript.
import { project } from '../test/support/project.js';
import { CLI, Sandbox } from '../test/support/sandbox.js';
import { compare, expectCode, target } from './harness.mjs';

const sandbox = new Sandbox();
process.on('exit', () => sandbox.remove());
const PROSE = `\n## Notes\n\n${'A line of the kind that fills a long plan, with no meaning.\n'.repeat(1700)}`;
const two = (number) => String(number).padStart(2, '0');

/** Phases of 15 files of 100 KB: a context, ten plans, and the summaries of four. */
function planning(phases) {
  const repo = project(sandbox, { stages: {}, gates: {} }, {}, { name: `plans-${phases}`, remote: false });
  let roadmap = '';
  for (let phase = 1; phase <= phases; phase++) {
    roadmap += `### Phase ${phase}: Part ${phase}\n**Lane**: lane ${phase % 3}\n**Requirements**: R-${phase}\n\n`;
    const start = `.planning/phases/${two(phase)}-part/${two(phase)}`;
    repo.write({ [`${start}-CONTEXT.md`]: PROSE });
    for (let plan = 1; plan <= 10; plan++) {
      const after = plan > 3 ? `${two(phase)}-${two(plan - 3)}` : '';
      const files = [1, 2, 3, 4].map((at) => `  - src/part-${phase}/file-${plan}-${at}.ts\n`).join('');
      const truths = [1, 2, 3]
        .map((at) => `    - truth: Thing ${at} works\n      run: npm test -- ${at}\n`)
        .join('');
      const header = `phase: ${two(phase)}\nplan: ${two(plan)}\nrequirements: [R-${phase}]\ndepends_on: [${after}]\nfiles_modified:\n${files}must_haves:\n  truths:\n${truths}`;
      repo.write({ [`${start}-${two(plan)}-PLAN.md`]: `---\n${header}---\n${PROSE}` });
      if (plan <= 4)
        repo.write({ [`${start}-${two(plan)}-SUMMARY.md`]: `---\nprovides: [a part]\n---\n${PROSE}` });
    }
  }
  return repo.write({ '.planning/ROADMAP.md': roadmap });
}

const COMMANDS = [['plan', 'check'], ['plan', 'waves'], ['next'], ['plan', 'brief', '05-07']];
const timeCommands = (title, repo, rounds) =>
  compare(
    title,
    Object.fromEntries(
      COMMANDS.map((args) => [args.join(' '), { run: () => expectCode(repo.gstack(...args)) }]),
    ),
    rounds,
  );

const usual = planning(20);
const small = await timeCommands('300 files, 30 MB', usual, 5);
const large = await timeCommands('3,000 files, 300 MB', planning(200), 2);
for (const name of Object.keys(small)) {
  target(`${name}, ms`, small[name], { atMost: 500 });
  target(`${name}, ten times the size against once`, large[name] / small[name], { atMost: 10 });
}
target('brief, KB', Buffer.byteLength(usual.gstack('plan', 'brief', '05-07').stdout) / 1024, { atMost: 24 });

const line = `${JSON.stringify({ type: 'assistant', message: { usage: { input_tokens: 5 } }, text: 'x'.repeat(930) })}\n`;
const hookOn = (name, count) => {
  sandbox.write({ [name]: line.repeat(count) });
  const payload = {
    session_id: name,
    transcript_path: sandbox.path(name),
    cwd: usual.dir,
    context_window: { context_window_size: 100 },
  };
  const hook = [process.execPath, CLI, 'shim', 'claude', 'post-tool'];
  return { run: () => expectCode(usual.run(hook, { input: JSON.stringify(payload) })) };
};
const hook = await compare('the budget hook', {
  '10 KB': hookOn('short', 10),
  '100 MB': hookOn('long', 100_000),
});
target('100 MB transcript against 10 KB', hook['100 MB'] / hook['10 KB'], { atMost: 1.2 });
