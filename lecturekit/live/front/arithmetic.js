// Reads a typed number, by the grammar in arithmetic.py and with Python's order of operations.

const FUNCTIONS = { sqrt: Math.sqrt, exp: Math.exp, log: Math.log };
const CONSTANTS = { pi: Math.PI, inf: Infinity };

/** Return the number that a text means, or else NaN. */
export function readNumber(typed, grammar) {
  let text = typed.toLowerCase();
  for (const [pattern, replacement] of grammar.rewrites) {
    text = text.replace(new RegExp(pattern, "g"), replacement);
  }
  const tokens = text.match(new RegExp(grammar.token, "g")) ?? [];
  if (tokens.join("") !== text.replace(/\s/g, "") || text.length > grammar.longest) return NaN;

  const take = (token) => tokens[0] === token && tokens.shift();
  // Python raises an error where JavaScript would go on with an infinity.
  const finite = (value) => (Number.isFinite(value) ? value : NaN);

  function sum() {
    let value = product();
    while (["+", "-"].includes(tokens[0])) value += tokens.shift() === "+" ? product() : -product();
    return value;
  }

  function product() {
    let value = power();
    while (["*", "/"].includes(tokens[0])) {
      value = tokens.shift() === "*" ? value * power() : value / (power() || NaN);
    }
    return value;
  }

  function power() {
    if (take("-")) return -power();
    if (take("+")) return power();
    const base = atom();
    return take("**") ? finite(base ** power()) : base;
  }

  function atom() {
    const token = tokens.shift();
    if (token in FUNCTIONS) return tokens[0] === "(" ? finite(FUNCTIONS[token](atom())) : NaN;
    if (token !== "(") return CONSTANTS[token] ?? Number(token);
    const value = sum();
    return take(")") ? value : NaN;
  }

  const value = sum();
  return tokens.length ? NaN : value;
}
