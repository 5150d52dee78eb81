"""What is made from a log: statistics, what-ifs, audits, reviews and exports."""
