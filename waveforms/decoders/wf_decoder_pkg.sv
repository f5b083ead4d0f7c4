// Names for what a port carries. An FST file keeps an enum's names, so a viewer needs no filter.
package wf_decoder_pkg;

  import wf_pkg::*;

  typedef enum logic [3:0] {
    idle,
    // Of a packet.
    HEAD,
    BODY,
    TAIL,
    HEAD_TAIL,
    // Of a collective operation.
    HEADER,
    DATA,
    LAST,
    HEADER_ONLY
  } kind_e;

  // A packet's VC, or the rule that a collective flit is bound for.
  typedef enum logic [5:0] {
    none = 0,
    VC[8] = 16,
    FOLD[16] = 32,
    FAN[16] = 48
  } lane_e;

  typedef enum logic [4:0] {
    no_op = 0,
    SUM = {1'b1, OP_SUM},
    PROD = {1'b1, OP_PROD},
    MIN = {1'b1, OP_MIN},
    MAX = {1'b1, OP_MAX},
    LAND = {1'b1, OP_LAND},
    LOR = {1'b1, OP_LOR},
    LXOR = {1'b1, OP_LXOR},
    BAND = {1'b1, OP_BAND},
    BOR = {1'b1, OP_BOR},
    BXOR = {1'b1, OP_BXOR},
    MINLOC = {1'b1, OP_MINLOC},
    MAXLOC = {1'b1, OP_MAXLOC}
  } opcode_e;

  function automatic kind_e packet_kind(logic first, logic last);
    return first ? (last ? HEAD_TAIL : HEAD) : (last ? TAIL : BODY);
  endfunction

  function automatic kind_e collective_kind(logic first, logic last);
    return first ? (last ? HEADER_ONLY : HEADER) : (last ? LAST : DATA);
  endfunction

  function automatic lane_e vc_lane(logic [VcBits-1:0] vc);
    return lane_e'(VC0 + 6'(vc));
  endfunction

  function automatic lane_e rule_lane(rule_id_t rule);
    return lane_e'(FOLD0 + 6'(rule));
  endfunction

  function automatic flit_tag_t result_tag(logic valid, rule_id_t rule, logic last);
    return '{lane: rule, last: last, collective: valid, default: '0};
  endfunction

  // A datagram combines nothing, and nor does an operation without data, such as a barrier.
  /* verilator lint_off UNUSEDSIGNAL */
  function automatic opcode_e opcode_of(operation_t header);
    if (header.call == 5'(DatagramCall) || header.bytes == '0) return no_op;
    return opcode_e'({1'b1, header.op});
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

endpackage
