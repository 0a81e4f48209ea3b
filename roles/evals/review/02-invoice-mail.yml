before:
  src/job.js: |
    import { sendInvoices } from './invoices.js';

    const sent = await sendInvoices(await db.dueInvoices(), mailer);
    console.log(`Sent ${sent}`);
    process.exit(0);
  src/invoices.js: |
    export async function sendInvoices(invoices, mailer) {
      let sent = 0;
      for (const invoice of invoices) {
        await mailer.send(invoice.email, invoice.pdf);
        sent += 1;
      }
      return sent;
    }
after:
  src/invoices.js: |
    export async function sendInvoices(invoices, mailer) {
      let sent = 0;
      invoices.filter((invoice) => invoice.email).forEach(async (invoice) => {
        await mailer.send(invoice.email, invoice.pdf);
        sent += 1;
      });
      return sent;
    }
bugs:
  - file: src/invoices.js
    quote: .forEach(async (invoice) => {
    why: Nothing waits for the sends, and the job exits before they finish.
