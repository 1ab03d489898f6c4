"""Documents into a Whoosh index. Knows nothing of ESA scoring."""

import warnings

# Whoosh 2.7.4 has harmless `is` comparisons and escapes that Python reports whenever it compiles them.
warnings.filterwarnings("ignore", category=SyntaxWarning, module=r".*whoosh[/\\.]")
