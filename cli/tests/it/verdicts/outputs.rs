//! Repairs protect what they were told to, and write what they were asked for.
