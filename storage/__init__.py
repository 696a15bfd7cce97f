"""All SQL, the migrations, the file lock and the body files."""
