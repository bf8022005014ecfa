// Values in words.

export const TURNED = { win: "lose", lose: "win", tie: "tie", draw: "draw" };

/** Such as "win in 21", "draw" or "lose by 8". */
export function worthText({ value, remoteness, margin }) {
  if (Number(margin)) return `${value} by ${margin.replace("-", "")}`;
  return remoteness === null ? value : `${value} in ${remoteness}`;
}

/** Such as "W21", "D" or "−8", to fit on a cell. */
export function shortWorth({ value, remoteness, margin }) {
  if (margin !== undefined) return Number(margin) > 0 ? `+${margin}` : margin.replace("-", "−");
  return value[0].toUpperCase() + (remoteness ?? "");
}

/** A sum of decimals, without the noise that doubles add. */
export const tidy = (number) => Number(number.toPrecision(14));

export const signOf = (number) => (number > 0 ? "win" : number < 0 ? "lose" : "tie");
