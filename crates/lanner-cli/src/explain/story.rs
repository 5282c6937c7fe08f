//! A trace in words.

use std::fmt::Display;

use lanner::lab::{KeyTrace, SignatureTrace, TokenTrace, Trace};
use lanner::{Family, Scheme};

use super::hex;

/// Leading values shown of each polynomial.
const SHOWN: usize = 6;

pub fn tell(scheme: Scheme, seed: &[u8], message: &[u8], trace: &Trace) -> Vec<String> {
    let mut story = Story { lines: Vec::new(), steps: 0, family: scheme.family() };
    let (n, q) = (scheme.degree(), trace.key.ntru_equation[0]);
    story.lines.push(format!("{scheme}, on a throw-away key. To repeat: --seed {}", hex(seed)));
    story.lines.push(format!("Polynomials are modulo x^{n} + 1, constant term first; q = {q}."));
    story.key_generation(&trace.key);
    if let Some(token) = &trace.token {
        story.offline(token);
    }
    story.signing(message, trace);
    story.verification(scheme, message, trace);
    story.lines
}

struct Story {
    lines: Vec<String>,
    steps: usize,
    family: Family,
}

impl Story {
    fn step(&mut self, title: &str) {
        self.steps += 1;
        self.lines.extend([String::new(), format!("{}. {title}", self.steps)]);
    }

    fn say(&mut self, text: impl Display) {
        self.lines.push(format!("  {text}"));
    }

    fn show(&mut self, name: &str, value: impl Display) {
        self.lines.push(format!("    {name:13}{value}"));
    }

    fn polynomial(&mut self, name: &str, values: &[impl Display]) {
        let leading: String = values[..SHOWN].iter().map(|value| format!("{value:>6}")).collect();
        self.show(name, leading + " ...");
    }

    fn widths(&mut self, name: &str, values: &[f64]) {
        let leading: String = values[..4].iter().map(|value| format!(" {value:.3}")).collect();
        let [least, most] =
            [f64::min, f64::max].map(|pick| values.iter().copied().fold(f64::NAN, pick));
        self.show(
            name,
            format_args!("{leading} ... ({}, from {least:.3} to {most:.3})", values.len()),
        );
    }

    fn bytes(&mut self, name: &str, bytes: &[u8]) {
        let (head, tail) = (hex(&bytes[..12]), hex(&bytes[bytes.len() - 4..]));
        self.show(name, format_args!("{head}...{tail} ({} bytes)", bytes.len()));
    }

    fn key_generation(&mut self, key: &KeyTrace) {
        self.step("Key generation");
        self.say(match self.family {
            Family::Solmae => {
                "Draw f and g in the Fourier domain, each slot in an annulus, and round."
            }
            _ => "Draw small f and g from a Gaussian, until they give a short enough basis.",
        });
        self.key_pair(key);
        if let Some(leaves) = &key.leaves {
            self.say("Orthogonalise the basis into a tree. Each leaf is a width for the sampler.");
            self.widths("leaves", leaves);
        }
        if let Some([first, second]) = &key.sigmas {
            self.say("The Sigmas scale the noise that hides the basis's shape, slot by slot.");
            self.widths("Sigma 1", first);
            self.widths("Sigma 2", second);
        }
    }

    fn key_pair(&mut self, key: &KeyTrace) {
        self.polynomial("f", &key.f);
        self.polynomial("g", &key.g);
        self.say("Solve the NTRU equation fG - gF = q. These four are the private basis.");
        self.polynomial("F", &key.big_f);
        self.polynomial("G", &key.big_g);
        self.polynomial("fG - gF", &key.ntru_equation);
        self.say("The public key h = g/f mod q gives the same lattice, but no short vector.");
        self.polynomial("h", &key.h);
        self.bytes("public key", &key.public_key);
    }

    fn offline(&mut self, token: &TokenTrace) {
        self.step("Offline: a token, made before the message is known");
        self.say("Make a few-time key in the same way. From here on, h is this key's.");
        self.key_pair(&token.key);
        self.say("Certify it: the long-term key signs it with Falcon.");
        self.polynomial("s1", &token.certificate.s1);
        self.polynomial("s2", &token.certificate.s2);
        self.say(format_args!("Draw a Gaussian mask of deviation {}.", token.mask_deviation));
        self.polynomial("mask u1", &token.mask[0]);
        self.polynomial("mask u2", &token.mask[1]);
    }

    fn signing(&mut self, message: &[u8], Trace { signature, token, bytes, .. }: &Trace) {
        self.step(if token.is_some() { "Online: signing" } else { "Signing" });
        self.say("Hash a fresh salt and the message to a point c.");
        let text = String::from_utf8_lossy(message);
        self.show("message", format_args!("\"{text}\" ({} bytes)", message.len()));
        self.bytes("salt", &signature.salt);
        self.polynomial("c", &signature.point);
        if let Some(TokenTrace { preimage, preimage_length, cap, .. }) = token {
            self.say("Round with the basis to a short x with x1 + x2 h = c + u1 + u2 h mod q.");
            self.polynomial("preimage x1", &preimage[0]);
            self.polynomial("preimage x2", &preimage[1]);
            self.show("length", format_args!("{preimage_length:.1}, within the cap of {cap}"));
        }
        self.say(match self.family {
            Family::Falcon => "Sample along the tree a short s with s1 + s2 h = c mod q.",
            Family::Solmae => {
                "Sample along the two basis vectors a short s with s2 - s1 h = c mod q."
            }
            _ => "x alone would betray the basis. Send s = x - u, so that s1 + s2 h = c mod q.",
        });
        self.polynomial("s1", &signature.s1);
        self.polynomial("s2", &signature.s2);
        let half = if self.family == Family::Solmae { "s1" } else { "s2" };
        let length = signature.unpadded_len;
        self.say(format_args!(
            "Header, salt and {half}, compressed, take {length} bytes before any padding."
        ));
        if token.is_some() {
            self.say("The few-time public key and its certificate go in front.");
        }
        self.bytes("signature", bytes);
    }

    fn verification(&mut self, scheme: Scheme, message: &[u8], trace: &Trace) {
        self.step("Verification");
        if let Some(token) = &trace.token {
            self.say("Check the certificate under the long-term key.");
            self.norm(&token.certificate);
        }
        self.say(match self.family {
            Family::Solmae => {
                "Hash to c again, recover s2 = c + s1 h mod q, and check that s is short."
            }
            _ => "Hash to c again, recover s1 = c - s2 h mod q, and check that s is short.",
        });
        self.norm(&trace.signature);
        let verdict = |valid| if valid { "valid" } else { "invalid" };
        self.show("verdict", verdict(trace.is_valid));
        self.say("With a byte added to the message, c is another and the recovered half is long.");
        let other = [message, b"!"].concat();
        let result = lanner::verify(scheme, &trace.key.public_key, &other, &trace.bytes);
        self.show("verdict", verdict(result.is_ok()));
    }

    fn norm(&mut self, &SignatureTrace { squared_norm, bound, .. }: &SignatureTrace) {
        let share = 100.0 * squared_norm as f64 / bound as f64;
        self.show("squared norm", format_args!("{squared_norm}, {share:.1}% of the bound {bound}"));
    }
}
