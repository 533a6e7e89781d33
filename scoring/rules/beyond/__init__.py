"""Rules for the errors that Na & Kyaing (2015) list in section 4.3."""
