const { AIP_E2E_URL: url, AIP_E2E_TOKEN: token } = process.env;
if (url && !token) throw new Error("AIP_E2E_URL needs AIP_E2E_TOKEN: a person's token with every scope but admin.");

/** A running server to test, in place of those that the tests start. */
export const DEPLOYMENT = url && token ? { url: new URL(url).origin, token } : undefined;

/** Marks a test that needs no server of its own, and holds whatever else the store has. Only these run on a deployment. */
export const ANYWHERE = { tag: '@anywhere' };
