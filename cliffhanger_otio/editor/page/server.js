// Asking the local server. Addresses are relative, and so carry the page's token.

/** The server's own words for why not, and the cut as it now is if that was the cause. */
export class Refusal extends Error {
  constructor({ message, cut }) {
    super(message);
    this.cut = cut;
  }
}

export class NoAnswer extends Error {}

export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new NoAnswer("cliffhanger has stopped.");
  });
  if (response.ok) return response;
  const message = `The server refused (${response.status}). Its terminal may say why.`;
  throw new Refusal(await response.json().catch(() => ({ message })));
}

export async function ask(path, parameters = {}) {
  return (await request(`${path}?${new URLSearchParams(parameters)}`)).json();
}

export function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  // Under the page's policy of no referrer, some browsers would not name its origin.
  const referrerPolicy = "strict-origin";
  return request(path, { method: "POST", headers, referrerPolicy, body: JSON.stringify(body) });
}
