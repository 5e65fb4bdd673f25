"""What student code gets when it imports a package that only shows things."""
