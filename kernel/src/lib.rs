//! The trusted checker of whycert certificates.
