#include "Expressions.h"

#include "DeviceCalls.h"

#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ScalarEvolutionPatternMatch.h"

using namespace llvm;
using namespace kokkos_clang;
using std::uint32_t;

ExpressionBuilder::ExpressionBuilder(std::vector<Node> &Nodes,
                                     ScalarEvolution &Evolution)
    : Nodes(Nodes), Evolution(Evolution) {
  if (Nodes.empty())
    Nodes.emplace_back();
}

uint32_t ExpressionBuilder::add(Node::Kind Kind, uint32_t Left, uint32_t Right,
                                unsigned Width, std::int64_t Value) {
  auto [Place, IsNew] =
      Unique.try_emplace({Kind, Left, Right, Width, Value}, Nodes.size());
  if (IsNew)
    Nodes.push_back(
        {Value, Left, Right, Kind, static_cast<std::uint16_t>(Width)});
  return Place->second;
}

uint32_t ExpressionBuilder::extend(const SCEV *Expression, bool IsSigned) {
  return add(IsSigned ? Node::Signed : Node::Unsigned, build(Expression), 0,
             Evolution.getTypeSizeInBits(Expression->getType()));
}

uint32_t ExpressionBuilder::build(Value *Integer) {
  return build(Evolution.getSCEV(Integer));
}

uint32_t ExpressionBuilder::build(const SCEV *Expression) {
  if (isa<SCEVCouldNotCompute>(Expression) ||
      !Expression->getType()->isIntegerTy() ||
      Evolution.getTypeSizeInBits(Expression->getType()) > 64)
    return UnknownNode;
  // A value that depends on itself finds this entry, and so is unknown.
  if (auto [Known, IsNew] = Built.try_emplace(Expression, UnknownNode); !IsNew)
    return Known->second;
  const uint32_t Result = translate(Expression);
  return Built[Expression] = Result;
}

uint32_t ExpressionBuilder::between(const SCEV *Begin, const SCEV *End) {
  const SCEV *Last = Evolution.getMinusSCEV(Evolution.getMinusSCEV(End, Begin),
                                            Evolution.getOne(End->getType()));
  const uint32_t Distance = add(Node::Counter, extend(Last, true));
  return add(Node::Add, build(Begin), Distance);
}

/// Handles what scalar evolution has no expression for.
uint32_t ExpressionBuilder::translateOpaque(Value *Integer) {
  if (auto *Parameter = dyn_cast<Argument>(Integer))
    return add(Node::Index, 0, 0, 64,
               Parameter->getArgNo() - FirstIndexParameter);
  if (std::optional<uint32_t> Offset = argumentOffset(*Integer))
    return add(Node::Argument, 0, 0, Integer->getType()->getIntegerBitWidth(),
               *Offset);

  auto *I = dyn_cast<Instruction>(Integer);
  if (!I)
    return UnknownNode;
  auto Signed = [&](unsigned Operand) {
    return extend(Evolution.getSCEV(I->getOperand(Operand)), true);
  };
  auto Binary = [&](Node::Kind Kind, unsigned First) {
    const uint32_t Left = Signed(First);
    return add(Kind, Left, Signed(First + 1));
  };
  if (deviceCallOf(*I) == DeviceCall::TeamRank)
    return between(Evolution.getZero(I->getType()),
                   Evolution.getSCEV(I->getOperand(0)));
  if (deviceCallOf(*I) == DeviceCall::Index)
    if (auto *Begin = dyn_cast<CallInst>(I->getOperand(0)))
      return between(Evolution.getSCEV(Begin->getOperand(1)),
                     Evolution.getSCEV(Begin->getOperand(2)));
  switch (I->getOpcode()) {
  case Instruction::SDiv:
    return Binary(Node::Divide, 0);
  case Instruction::SRem:
    return Binary(Node::Remainder, 0);
  case Instruction::AShr:
    return Binary(Node::ShiftRight, 0);
  case Instruction::Select:
    return Binary(Node::Either, 1);
  case Instruction::Freeze:
    return build(I->getOperand(0));
  case Instruction::PHI: {
    uint32_t Result = Signed(0);
    for (unsigned Operand = 1; Operand < I->getNumOperands(); ++Operand)
      Result = add(Node::Either, Result, Signed(Operand));
    return Result;
  }
  default:
    return UnknownNode;
  }
}

uint32_t ExpressionBuilder::translate(const SCEV *Expression) {
  using namespace SCEVPatternMatch;
  auto Fold = [&](Node::Kind Kind, function_ref<uint32_t(const SCEV *)> Each) {
    uint32_t Result = Each(Expression->operands().front());
    for (const SCEV *Operand : Expression->operands().drop_front())
      Result = add(Kind, Result, Each(Operand));
    return Result;
  };
  auto Exact = [&](const SCEV *S) { return build(S); };
  auto Signed = [&](const SCEV *S) { return extend(S, true); };
  auto Unsigned = [&](const SCEV *S) { return extend(S, false); };

  const SCEV *Dividend = nullptr;
  const SCEV *Divisor = nullptr;
  if (isa<SCEVAddExpr>(Expression) &&
      match(Expression,
            m_scev_URem(m_SCEV(Dividend), m_SCEV(Divisor), Evolution))) {
    const uint32_t Left = Unsigned(Dividend);
    return add(Node::Remainder, Left, Unsigned(Divisor));
  }

  switch (Expression->getSCEVType()) {
  case scConstant:
    return add(Node::Constant, 0, 0, 64,
               cast<SCEVConstant>(Expression)->getAPInt().getSExtValue());
  case scUnknown:
    return translateOpaque(cast<SCEVUnknown>(Expression)->getValue());
  case scTruncate:
    return Exact(Expression->operands().front());
  case scSignExtend:
    return Signed(Expression->operands().front());
  case scZeroExtend:
    return Unsigned(Expression->operands().front());
  case scAddExpr:
    return Fold(Node::Add, Exact);
  case scMulExpr:
    return Fold(Node::Multiply, Exact);
  case scUDivExpr:
    return Fold(Node::Divide, Unsigned);
  case scSMaxExpr:
    return Fold(Node::Maximum, Signed);
  case scSMinExpr:
    return Fold(Node::Minimum, Signed);
  case scUMaxExpr:
    return Fold(Node::Maximum, Unsigned);
  case scUMinExpr:
  case scSequentialUMinExpr:
    return Fold(Node::Minimum, Unsigned);
  case scAddRecExpr: {
    const auto *Recurrence = cast<SCEVAddRecExpr>(Expression);
    const SCEV *Last =
        Evolution.getSymbolicMaxBackedgeTakenCount(Recurrence->getLoop());
    if (!Recurrence->isAffine() || isa<SCEVCouldNotCompute>(Last))
      return UnknownNode;
    const uint32_t Trip = add(Node::Counter, Unsigned(Last));
    const uint32_t Distance =
        add(Node::Multiply, Trip, Exact(Recurrence->getOperand(1)));
    return add(Node::Add, Exact(Recurrence->getStart()), Distance);
  }
  default:
    return UnknownNode;
  }
}
