// Flit layout, opcodes and the register map. The build derives <wormfold/hardware.hpp> from this
// file (cmake/export_package.cmake), so keep to one declaration a line.
package wf_pkg;

  // Each module uses only some of these, and some serve software alone.
  /* verilator lint_off UNUSEDPARAM */

  // An address packs a node's coordinates, each in as many bits as its radix needs, x lowest.
  localparam int AddressBits = 16;
  localparam int NodeBits = 13;
  localparam int MaxDims = 12;
  localparam int PortBits = 4;
  localparam int VcBits = 3;
  localparam int MaxVcs = 8;
  localparam int ChannelBits = 4;
  localparam int KeyBits = 10;
  localparam int OffsetBits = 22;
  localparam int PacketFlitsBits = 11;
  localparam int PaceBits = 7;
  localparam int HeaderBits = 64;
  localparam int SeedStride = 40503;  // between the seeds of consecutive nodes
  localparam int DatagramCall = 31;  // in a datagram's header, for the DMA
  localparam int BufferCountBits = 16;
  localparam int FrameFixedBits = 19;  // of link retry: the CRC and flags, beside two word numbers
  localparam int RetryPatience = 256;  // timeouts in a row that make a link dead

  // Link ports count from 0: 2d (up) and 2d + 1 (down) in dimension d, or d on a hypercube.
  localparam int PortSelf = 14;
  localparam int PortNone = 15;

  /* verilator lint_on UNUSEDPARAM */

  typedef enum logic [1:0] {
    ROUTING_DOR = 0,
    ROUTING_O1TURN = 1,
    ROUTING_VALIANT = 2,
    ROUTING_ADAPTIVE = 3
  } routing_e;

  typedef enum logic [1:0] {
    SWITCHING_WORMHOLE = 0,
    SWITCHING_CUT_THROUGH = 1,
    SWITCHING_STORE_AND_FORWARD = 2
  } switching_e;

  // ---- Messages ----

  // What a host says about a transfer, on the command stream.
  typedef struct packed {
    logic configure;  // the payload is rule_write_t flits for the destination's collective unit
    logic [KeyBits-1:0] key;
    logic [OffsetBits:0] flits;
    logic [AddressBits-1:0] destination;
  } transfer_t;

  // The first flit of a packet. It says where the payload belongs, so packets may overtake.
  typedef struct packed {
    logic configure;
    logic ends_transfer;
    logic [OffsetBits-1:0] offset;
    logic [KeyBits-1:0] key;
    logic [NodeBits-1:0] source;
    logic ties_go_down;  // half-way round a ring; a node's packets alternate
    logic [AddressBits-1:0] destination;
  } packet_head_t;

  // Where a received flit belongs (TUSER of the receive stream).
  typedef struct packed {
    logic empty;  // the transfer has no payload
    logic ends_transfer;
    logic [OffsetBits-1:0] offset;
    logic [KeyBits-1:0] key;
    logic [NodeBits-1:0] source;
  } placement_t;

  // ---- Collectives ----

  typedef enum logic [3:0] {
    OP_SUM = 0,
    OP_PROD = 1,
    OP_MIN = 2,
    OP_MAX = 3,
    OP_LAND = 4,
    OP_LOR = 5,
    OP_LXOR = 6,
    OP_BAND = 7,
    OP_BOR = 8,
    OP_BXOR = 9,
    OP_MINLOC = 10,
    OP_MAXLOC = 11
  } op_e;

  // The low two bits are log2 of the size in bytes, except for bf16.
  typedef enum logic [3:0] {
    TYPE_I8 = 0,
    TYPE_I16 = 1,
    TYPE_I32 = 2,
    TYPE_I64 = 3,
    TYPE_U8 = 4,
    TYPE_U16 = 5,
    TYPE_U32 = 6,
    TYPE_U64 = 7,
    TYPE_BF16 = 8,
    TYPE_F16 = 9,
    TYPE_F32 = 10,
    TYPE_F64 = 11
  } data_type_e;

  // Who gets an operation's data. Every member gets its header.
  typedef enum logic [1:0] {
    DELIVER_ALL = 0,
    DELIVER_ROOT = 1,  // only the member whose label is the header's root
    DELIVER_EXCLUSIVE = 2,  // a fold rule's host gets source 0's operand in place of the result
    DELIVER_CLOSE = 3  // a header alone, which disables each rule that it passes
  } delivery_e;

  typedef struct packed {
    logic operation;
    logic root;
    logic data_type;
    logic length;
  } disagreement_t;

  // The first flit of an operation. Fold rules compare their inputs' headers.
  typedef struct packed {
    disagreement_t disagreement;
    logic [4:0] call;  // the driver's name for the collective: compared, never interpreted
    delivery_e delivery;
    op_e op;
    data_type_e data_type;
    logic [NodeBits-1:0] root;
    logic [31:0] bytes;
  } operation_t;

  typedef enum logic [0:0] {
    ENGINE_FOLD = 0,  // joins up to two links and the host into one stream
    ENGINE_FAN = 1  // copies one stream to up to two links and the host
  } engine_e;

  // One rule of one router, and so the queue that a collective flit is bound for.
  typedef struct packed {
    engine_e engine;
    logic [ChannelBits-1:0] channel;
  } rule_id_t;

  typedef struct packed {
    logic [PortBits-1:0] port;  // PortNone if unused; PortSelf feeds this router's fan engine
    rule_id_t rule;  // at the far end of that port
  } target_t;

  // Flits wait in their queues until their rule is enabled, so rules may be written in any order.
  //
  // Datagrams wait for no member. Their fold rules pass one input's operation at a time, and their
  // fan rules skip a host that has no buffer. The member that `root` names gets the header alone.
  typedef struct packed {
    logic datagrams;
    logic enabled;
    logic from_host;  // fold only: the host gives the last operand
    logic to_host;
    logic [PortBits-1:0] source0;  // a link port, PortNone, or (fan only) PortSelf
    logic [PortBits-1:0] source1;  // fold; in a fan rule for datagrams, the fold rule to close
    target_t target0;
    target_t target1;  // fan only
    // Fan only, for DELIVER_ROOT: labels below it lie behind target 0, the host (if to_host) has
    // this one, and the rest lie behind target 1.
    logic [NodeBits-1:0] pivot;
  } rule_t;

  typedef struct packed {
    rule_id_t id;
    rule_t rule;
  } rule_write_t;

  // One target of one rule. It owns the credits for the queue that it feeds.
  typedef struct packed {
    logic second;  // target 1
    rule_id_t rule;
  } outlet_t;

  // What an engine says about the flit that it wants sent. Sets are {host, target 1, target 0}.
  typedef struct packed {
    logic [ChannelBits-1:0] channel;
    target_t target1;
    target_t target0;
    logic [2:0] last;
    logic [2:0] wanted;
  } offer_t;

  // ---- Links ----

  // What travels beside a flit's data.
  typedef struct packed {
    logic reserved;  // zero; whole words simulate faster
    logic [AddressBits-1:0] via;  // Valiant routing only: the intermediate node
    outlet_t sender;  // collective flits only
    rule_id_t lane;  // a collective flit's rule; a packet's VC is in the channel field
    logic first;  // a packet's head
    logic last;  // of its packet or operation
    logic collective;  // the link carries a collective flit,
    logic packet;  // or a flit of a packet, or (with neither) nothing
  } flit_tag_t;

  typedef struct packed {
    outlet_t outlet;
    logic valid;
  } rule_credit_t;

  // Buffer slots that the far end of a link has freed.
  typedef struct packed {
    rule_credit_t from_fan;
    rule_credit_t from_fold;
    logic [MaxVcs-1:0] vcs;  // one slot of each
  } credit_t;

  // One port of a node that has link retry.
  typedef struct packed {
    logic [MaxVcs-1:0] freed_vcs;  // now; the credit reaches the wires later, and perhaps twice
    logic delivers;  // what is arriving is intact and new; the one output that follows an input
    logic repeats;  // the wires carry a flit or credits that they have carried before
    logic dead;
  } link_status_t;

  // The ways on from a router that are open to a packet.
  typedef struct packed {
    logic [MaxDims-1:0] adaptive_ports;  // adaptive routing only
    logic [MaxVcs-1:0] adaptive_vcs;
    logic [MaxVcs-1:0] vcs;
    logic [PortBits-1:0] port;  // the one after the last link port leads to the host
  } route_t;

  // What a router shows of its queues, for counters and deadlock reports: a set of them for each.
  typedef enum logic [2:0] {
    PROBE_OCCUPIED = 0,
    PROBE_READY = 1,  // could send, if it won its output
    PROBE_STARTED = 2,  // its packet's head has left
    PROBE_PORT = 3  // and the next sets: the bits of its output, and then of a started one's VC
  } probe_e;

  // ---- Clocks, straps and registers ----

  // The parts of a node that can sleep apart.
  typedef struct packed {
    logic links;  // retry, pacing, and turns between packets and collective flits
    logic collective;
    logic host;  // the network interface
    logic router;
  } domains_t;

  // One dimension of the network. Coordinates stay at their place in the address, unshifted.
  typedef struct packed {
    logic [PortBits-1:0] turn;  // dimension order corrects the lowest turn first
    logic wraps;
    logic [AddressBits-1:0] top;  // the highest coordinate
    logic [AddressBits-1:0] mask;
  } dimension_t;

  typedef struct packed {
    logic [15:0] seed;  // for randomized routing
    logic [PaceBits-1:0] link_cycles_per_flit;
    logic [PacketFlitsBits-1:0] packet_flits;  // the longest packet, head included
    logic [NodeBits-1:0] node;
    logic [AddressBits-1:0] address;
  } straps_t;

  // Byte offsets on the AXI4-Lite port.
  typedef enum logic [7:0] {
    REG_NODE = 0,  // read: this node's number
    REG_CAPABILITIES = 4,  // read: capabilities_t
    REG_RULE_LOW = 8,  // write: the low half of a rule_write_t
    REG_RULE_HIGH = 12,  // write: its high half, which stores the rule
    REG_BUFFERS = 16,  // write: datagram buffers posted since reset, modulo 2^BufferCountBits
    REG_DROPPED = 20  // read: datagrams that found no buffer
  } register_e;

  typedef struct packed {
    logic multipliers;  // OP_PROD, on any type
    logic floating_point;
    logic [ChannelBits:0] channels;  // rules in each engine
    logic [6:0] flit_bytes;
  } capabilities_t;

endpackage
