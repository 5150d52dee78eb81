"""What every other room uses: errors, limits, optional extras and safe display."""
