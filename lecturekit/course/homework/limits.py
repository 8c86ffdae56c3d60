"""What one submission may use. Each limit is far above what real homework needs."""

MB = 2**20

# While it runs
MEMORY = 2048 * MB  # for one process; all of a student's processes together get twice this
DISK = 256 * MB
PROCESSES = 64
TEXT = 10_000  # characters of output kept from a cell
PICTURES = 4  # kept from a cell
PICTURE_BYTES = MB // 2
STALLS = 5  # after this many cells are stopped, the student's extra cells are skipped
MESSAGE_BYTES = 64 * MB  # a value that passes between the student's process and the judge
RELAYED = b">"  # begins each line that does

# As it is read
FILE_BYTES = 100 * MB
SOURCE_CHARACTERS = MB
CELLS = 500
FILES_PER_STUDENT = 5
ARCHIVE_BYTES = 4096 * MB
ARCHIVE_FILES = 20_000
