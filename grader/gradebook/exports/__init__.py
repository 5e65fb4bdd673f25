"""A term as a file to open or to upload. No export turns an unfinished grade into a number."""
