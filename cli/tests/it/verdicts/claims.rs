//! What the gate, the checker and an audit accept and print.
