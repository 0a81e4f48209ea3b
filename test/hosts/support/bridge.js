// Runs inside the network namespace: offers the test's model on a loopback port, and runs a command beside it.
import { spawn } from 'node:child_process';
import { connect, createServer } from 'node:net';
import { networkInterfaces } from 'node:os';

const [socket, port, program, ...args] = process.argv.slice(2);
if (Object.keys(networkInterfaces()).some((name) => name !== 'lo')) {
  throw new Error('A real client may run only in a network namespace that has nothing but loopback.');
}

createServer((client) => {
  const model = connect(socket);
  client.pipe(model).pipe(client);
  client.on('error', () => model.destroy());
  model.on('error', () => client.destroy());
}).listen(Number(port), '127.0.0.1', () => {
  spawn(program, args, { stdio: 'inherit', timeout: 170_000 }).on('exit', (code) => process.exit(code ?? 1));
});
