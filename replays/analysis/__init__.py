"""What folds a log into something else: statistics, what-ifs, reviews and exports."""
