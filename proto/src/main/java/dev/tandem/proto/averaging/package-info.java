/** Generated wire messages and stored formats of averaging. */
@Internal
package dev.tandem.proto.averaging;

import dev.tandem.Internal;
