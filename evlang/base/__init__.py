"""What every layer needs: errors, limits, array helpers, notes and the listener of `explain`."""
