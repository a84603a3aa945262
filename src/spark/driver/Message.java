// These classes are compiled by Janino, which has no generics, lambdas or try-with-resources.
package mapfold;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.*;
import java.util.*;

/** Named fields and a body of bytes. message.ts has the layout. */
final class Message {
  private static final ObjectMapper JSON = new ObjectMapper();

  final Map fields;
  byte[] body = new byte[0];

  Message() {
    fields = new HashMap();
  }

  /** Throws EOFException if the other side has gone. */
  Message(DataInputStream in) throws IOException {
    byte[] json = new byte[in.readInt()];
    body = new byte[in.readInt()];
    in.readFully(json);
    in.readFully(body);
    fields = (Map) JSON.readValue(json, Map.class);
  }

  void writeTo(OutputStream stream) throws IOException {
    byte[] json = JSON.writeValueAsBytes(fields);
    DataOutputStream out = new DataOutputStream(stream);
    out.writeInt(json.length);
    out.writeInt(body.length);
    out.write(json);
    out.write(body);
    out.flush();
  }

  Message with(String name, Object value) {
    fields.put(name, value);
    return this;
  }

  Message withBody(byte[] bytes) {
    body = bytes;
    return this;
  }

  boolean is(String op) {
    return op.equals(fields.get("op"));
  }

  String text(String name) {
    return (String) fields.get(name);
  }

  long number(String name) {
    return ((Number) fields.get(name)).longValue();
  }

  List list(String name) {
    return (List) fields.get(name);
  }
}
