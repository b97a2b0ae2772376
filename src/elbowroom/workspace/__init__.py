"""Study files on disk, exports, and background jobs."""
