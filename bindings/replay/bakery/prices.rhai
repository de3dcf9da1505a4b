// A root and a logarithm, which platforms' own maths libraries round differently.
fn price() { round(sqrt(get("money")) + ln(get("friends") + 1.0)) }
