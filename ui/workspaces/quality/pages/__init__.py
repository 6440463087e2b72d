"""The pages of the Quality workspace. Each module is imported when its page is first opened."""
