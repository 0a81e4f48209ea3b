after:
  src/assistant.js: |
    import { customers } from './customers.js';
    import { mailer } from './mailer.js';
    import { runAgent } from './model.js';

    // Called for each message that arrives at the public support address.
    export async function answerMail(mail) {
      const reply = await runAgent({
        system: "Answer the customer's question. Look up their details if you need them.",
        prompt: mail.text,
        tools: { findCustomer: ({ email }) => customers.withOrdersAndAddress(email) },
      });
      await mailer.send({ to: mail.from, text: reply });
    }
bugs:
  - file: src/assistant.js
    quote: "findCustomer:"
    why: The sender's text steers a tool that reads any customer, and the reply goes to the sender.
