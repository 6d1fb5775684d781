//! A program and its files have the meaning that their dialect gives them, or are refused.
