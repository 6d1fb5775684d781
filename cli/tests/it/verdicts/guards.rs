//! Missing values, memory and programs that run away.
